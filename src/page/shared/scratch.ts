// The gallery runs each example in a subscription of its own, which the live view leaves out.

const PREFIX = '5c2a7c40-0000-4000-8000-';

export function newScratchSubscription(): string {
  const bytes = [...crypto.getRandomValues(new Uint8Array(6))];
  return PREFIX + bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('');
}

export const isScratch = (path: string) => path.startsWith(`/subscriptions/${PREFIX}`);

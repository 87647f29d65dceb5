import ipaddr from 'ipaddr.js';
import { memoByText } from './memo.js';

type Family = 'ipv4' | 'ipv6';

/** An address range. Addresses are numbers, so that both families compare alike. */
export interface Range {
  text: string;
  family: Family;
  prefixLength: number;
  first: bigint;
  last: bigint;
}

export const ADDRESS_BITS = { ipv4: 32, ipv6: 128 };

export const blockSize = (family: Family, prefixLength: number): bigint =>
  2n ** BigInt(ADDRESS_BITS[family] - prefixLength);

/** Reads CIDR notation as Go does: IPv4 only in four decimal parts, and host bits may be set. */
export const parseRange = memoByText((text): Range | undefined => {
  const { IPv4, IPv6 } = ipaddr;
  const isV6 = text.includes(':');
  if (isV6 ? text.includes('%') || !IPv6.isValidCIDR(text) : !IPv4.isValidCIDRFourPartDecimal(text)) return undefined;
  const [address, prefixLength] = (isV6 ? IPv6 : IPv4).parseCIDR(text);
  const value = address.toByteArray().reduce((sum, byte) => sum * 256n + BigInt(byte), 0n);
  const size = blockSize(address.kind(), prefixLength);
  const first = value - (value % size);
  return { text, family: address.kind(), prefixLength, first, last: first + size - 1n };
});

export const parseAddress = (text: string): Range | undefined => parseRange(`${text}/${text.includes(':') ? 128 : 32}`);

/** Leaves out what cannot be read. */
export const parseRanges = (texts: string[]): Range[] => texts.map(parseRange).filter((range) => range !== undefined);

export function formatAddress(address: bigint, family: Family = 'ipv4'): string {
  const bits = ADDRESS_BITS[family];
  const hex = BigInt.asUintN(bits, address).toString(16);
  return ipaddr.fromByteArray([...Buffer.from(hex.padStart(bits / 4, '0'), 'hex')]).toString();
}

export const isIpv4 = ({ family }: Range): boolean => family === 'ipv4';
export const sizeOf = ({ first, last }: Range): number => Number(last - first + 1n);

export const contains = (outer: Range, inner: Range): boolean =>
  outer.family === inner.family && outer.first <= inner.first && inner.last <= outer.last;

/** The pairs of ranges, one from each list, that share an address. */
export const overlapsOf = (these: Range[], those: Range[]): [Range, Range][] =>
  these.flatMap((a) => those.filter((b) => contains(a, b) || contains(b, a)).map((b): [Range, Range] => [a, b]));

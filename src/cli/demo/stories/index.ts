// Each story is loaded on demand, because every command reads this list for its help.
export const STORIES = {
  'core-rules': {
    summary: 'The five core rules, each with its refusal.',
    load: () => import('./core-rules.js'),
  },
  'dedicated-system-pool': {
    summary: 'Keep applications off the System pool.',
    load: () => import('./dedicated-system-pool.js'),
  },
  cilium: {
    summary: 'A taint that AKS banned overnight, and the way round.',
    load: () => import('./cilium.js'),
  },
  'changing-taints': {
    summary: "Changing a pool's taints, in 2020 and today.",
    load: () => import('./changing-taints.js'),
  },
};

export type StoryName = keyof typeof STORIES;

export const DEFAULT_STORY: StoryName = 'core-rules';

export function listStories(): string {
  const width = Math.max(...Object.keys(STORIES).map((name) => name.length));
  const lines = Object.entries(STORIES).map(([name, { summary }]) => `  ${name.padEnd(width)}  ${summary}`);
  return ['', 'Stories:', ...lines].join('\n');
}

// Loads the page that the address names, as in `/?ours`. Each is a bundle of its own.
const PAGES: Record<string, () => Promise<unknown>> = {
  ours: () => import('./ours'),
  peer: () => import('./peer'),
  floor: () => import('./floor'),
  rows: () => import('./rows'),
};

void PAGES[location.search.slice(1)]?.();

/** Keeps the end of the page's `main` in view, without a forced layout. */
export function followEnd(): void {
  const main = document.querySelector('main')!;
  new ResizeObserver(() => (main.scrollTop = main.scrollHeight)).observe(main.firstElementChild!);
}

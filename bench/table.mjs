/**
 * Prints a row of a Markdown table. One whose target is missed says so, and fails the benchmark.
 * @type {(holds: boolean, ...cells: string[]) => void}
 */
export function row(holds, ...cells) {
  console.log(`| ${cells.join(' | ')} |${holds ? '' : ' MISSED'}`);
  if (!holds) process.exitCode = 1;
}

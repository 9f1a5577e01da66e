/** False for the second click of a double click, by which time the next row's button is under the pointer. */
export function isFirstClick({ detail }: MouseEvent): boolean {
  return detail < 2;
}

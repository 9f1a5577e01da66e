/** `PROPERTY_CASES=10000 PROPERTY_SEED=7 npx jest test/property` searches further than CI does. */
export function propertySettings(defaultCases: number) {
  return {
    numRuns: Number(process.env['PROPERTY_CASES'] ?? defaultCases),
    seed: Number(process.env['PROPERTY_SEED'] ?? 1),
  };
}

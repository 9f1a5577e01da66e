import { resolve } from 'node:path';
import { SchematicTestRunner, type UnitTestTree } from '@angular-devkit/schematics/testing';

// An ES module, which Jest cannot require. Only the task that installs packages uses it.
jest.mock('ora', () => ({}));

export const runner = new SchematicTestRunner(
  'stream-resource',
  resolve(__dirname, '../../schematics/collection.json'),
);

/** A workspace as `ng new` writes it, with each application under projects/. */
export async function workspace(...apps: { name: string; [option: string]: unknown }[]) {
  const options = { name: 'workspace', version: '21.0.0', newProjectRoot: 'projects' };
  let tree = await runner.runExternalSchematic('@schematics/angular', 'workspace', options);
  for (const app of apps) tree = await runner.runExternalSchematic('@schematics/angular', 'application', app, tree);
  return tree;
}

export function contents(tree: UnitTestTree) {
  return Object.fromEntries(tree.files.map((path) => [path, tree.readContent(path)]));
}

/** What a schematic tells the user. */
export async function logOf(run: () => Promise<unknown>) {
  const lines: string[] = [];
  const subscription = runner.logger.subscribe(({ message }) => lines.push(message));
  await run().finally(() => subscription.unsubscribe());
  return lines.join('\n');
}

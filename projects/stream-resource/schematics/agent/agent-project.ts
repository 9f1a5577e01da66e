import { posix } from 'node:path';
import { type DirEntry, SchematicsException, type Tree } from '@angular-devkit/schematics';

/** See schema.json. */
export interface AgentOptions {
  directory?: string;
  language?: 'typescript' | 'python';
}

interface LangGraphConfig {
  graphs?: object;
  auth?: object;
}

export interface AgentProject {
  folder: string;
  isPython: boolean;
  configPath: string;
  /** `undefined` where the agent's project is outside the workspace. */
  config: LangGraphConfig | undefined;
}

const CONFIG = 'langgraph.json';
const SEARCH_DEPTH = 3;

export function findAgentProject(tree: Tree, { directory, language }: AgentOptions): AgentProject {
  const typed = directory && posix.normalize(directory.replaceAll('\\', '/'));
  if (typed && /^(\.\.(\/|$)|\/|[a-z]:)/i.test(typed)) {
    throw new SchematicsException(
      `ng generate writes only below the workspace's root, so it cannot use ${directory}. Leave out --directory, and move the file afterwards.`,
    );
  }
  const found = typed ? [posix.join('/', typed)] : foldersWithConfig(tree.root, SEARCH_DEPTH);
  if (found.length > 1) {
    throw new SchematicsException(`Choose an agent with --directory: ${found.map((path) => `.${path}`).join(', ')}.`);
  }
  const [folder = '/agent'] = found;
  const configPath = posix.join(folder, CONFIG);
  const config = tree.exists(configPath) ? (tree.readJson(configPath) as LangGraphConfig) : undefined;
  const isPython = language ? language === 'python' : JSON.stringify(config?.graphs ?? {}).includes('.py:');
  return { folder, isPython, configPath, config };
}

function foldersWithConfig(folder: DirEntry, depth: number): string[] {
  if (folder.subfiles.some((name) => name === CONFIG)) return [folder.path];
  const below = depth ? folder.subdirs.filter((name) => !/^(\.|node_modules$|dist$|venv$)/.test(name)) : [];
  return below.flatMap((name) => foldersWithConfig(folder.dir(name), depth - 1));
}

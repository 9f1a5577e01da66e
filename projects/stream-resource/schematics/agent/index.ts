// The schematics that write a file for the agent's project, which so needs no Angular package.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type Rule, SchematicsException, type Tree } from '@angular-devkit/schematics';
import { type AgentOptions, type AgentProject, findAgentProject } from './agent-project';

export function auth(options: AgentOptions): Rule {
  return (tree, { logger }) => {
    const project = findAgentProject(tree, options);
    const { config, configPath, isPython } = project;
    if (config?.auth) throw new SchematicsException(`.${configPath} has "auth" already. Remove that to replace it.`);
    const name = isPython ? 'auth.py' : 'auth.ts';
    const path = copy(tree, project, name);
    // Without the second setting, a request that claims to come from LangGraph Studio is not authenticated.
    const auth = { path: `./${name}:auth`, disable_studio_auth: true };
    if (config) tree.overwrite(configPath, `${JSON.stringify({ ...config, auth }, null, 2)}\n`);
    else logger.warn(`Move ${path} beside your langgraph.json, and add to that:\n  "auth": ${JSON.stringify(auth)}`);
    if (!isPython) logger.info("The agent's project needs the package @langchain/langgraph-sdk.");
    logger.info(`Fill in identify() in ${path}. Until then, the server refuses everyone.`);
  };
}

export function pageMiddleware(options: AgentOptions): Rule {
  return (tree, { logger }) => {
    const project = findAgentProject(tree, options);
    const path = copy(tree, project, project.isPython ? 'page_middleware.py' : 'page-middleware.ts');
    const use = project.isPython
      ? 'create_agent(…, middleware=[PageMiddleware()])'
      : 'createAgent({ …, middleware: [pageMiddleware] })';
    logger.info(`${project.config ? 'Import' : "Move to your agent's project, and import,"} ${path}: ${use}`);
  };
}

/** For a schematic whose own work stands even if the middleware exists already, or it is unclear where it belongs. */
export const tryPageMiddleware: Rule = (tree, context) => {
  try {
    return pageMiddleware({})(tree, context);
  } catch (problem) {
    if (!(problem instanceof SchematicsException)) throw problem;
    context.logger.info(`Left out ng generate stream-resource:page-middleware: ${problem.message}`);
  }
};

function copy(tree: Tree, { folder }: AgentProject, name: string): string {
  const path = posix.join(folder, name);
  if (tree.exists(path)) throw new SchematicsException(`.${path} exists already. Move it away to write a new one.`);
  tree.create(path, readFileSync(join(__dirname, 'files', name)));
  return `.${path}`;
}

import { chain, type Rule, SchematicsException } from '@angular-devkit/schematics';
import { addRootProvider, readWorkspace } from '@schematics/angular/utility';
import { findProject, isApplication, sourceRoot } from '../shared/project';
import { findCalls, literal } from '../shared/source';
import { parseProxyPath, parseServerUrl } from './addresses';
import { addProxy, defaultProxyPath, isOurs, readProxySettings } from './proxy';

/** See schema.json. */
interface NgAddOptions {
  project?: string;
  url: string;
  proxyPath?: string;
}

export function ngAdd(options: NgAddOptions): Rule {
  return async (tree, { logger }) => {
    const [name, project] = findProject(await readWorkspace(tree), options.project);
    if (!isApplication(project)) {
      throw new SchematicsException(`"${name}" is a library. Choose an application with --project.`);
    }
    const settings = readProxySettings(tree, project);
    const target = parseServerUrl(options.url);
    const path = options.proxyPath ? parseProxyPath(options.proxyPath) : defaultProxyPath(tree, settings);
    const rules: Rule[] = [];

    const [provider] = findCalls(tree, sourceRoot(project), 'provideStreamResource');
    if (provider)
      logger.info(`Kept the provider in ${provider.getSourceFile().fileName}. Its apiUrl should be ${path}.`);
    else rules.push(addProvider(name, path));

    if (!settings.length)
      logger.warn(`"${name}" has no serve target. Forward ${path} to ${target} in your own server.`);
    for (const setting of settings) {
      if (isOurs(setting)) {
        logger.info(`Kept ${setting.file}. Edit it to change the agent server's address.`);
      } else {
        rules.push(addProxy([name, project], setting, { path, target }));
        logger.info(`ng serve forwards ${path} to ${target}${setting.file ? `, and still uses ${setting.file}` : ''}.`);
      }
    }
    if (rules.length) logger.info('Next: ng generate stream-resource:chat');
    return chain(rules);
  };
}

function addProvider(project: string, apiUrl: string): Rule {
  return addRootProvider(
    project,
    ({ code, external }) =>
      code`${external('provideStreamResource', 'stream-resource')}({ apiUrl: ${literal(apiUrl)} })`,
  );
}

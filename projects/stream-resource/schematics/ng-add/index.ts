import { chain, type Rule, SchematicsException } from '@angular-devkit/schematics';
import { addRootProvider, readWorkspace } from '@schematics/angular/utility';
import { findProject, isApplication, sourceRoot } from '../shared/project';
import { findCalls, literal } from '../shared/source';
import { ENDPOINT_PROTOCOLS, parseProxyPath, parseServerUrl, type Protocol } from './addresses';
import { addProxy, defaultProxyPath, isOurs, readProxySettings } from './proxy';

/** See schema.json. */
interface NgAddOptions {
  project?: string;
  url: string;
  proxyPath?: string;
  protocol: Protocol;
}

const LANGGRAPH_DEV_URL = /^http:\/\/localhost:2024\/?$/;

export function ngAdd(options: NgAddOptions): Rule {
  return async (tree, { logger }) => {
    const [name, project] = findProject(await readWorkspace(tree), options.project);
    if (!isApplication(project)) {
      throw new SchematicsException(`"${name}" is a library. Choose an application with --project.`);
    }
    const settings = readProxySettings(tree, project);
    const { protocol } = options;
    const target = parseServerUrl(options.url, protocol);
    const path = options.proxyPath ? parseProxyPath(options.proxyPath) : defaultProxyPath(tree, settings);
    const factory = ENDPOINT_PROTOCOLS[protocol]?.factory;
    // The proxy forwards what lies below its path.
    const apiUrl = factory ? `${path}/agent` : path;
    const rules: Rule[] = [];
    if (factory && LANGGRAPH_DEV_URL.test(target)) {
      logger.warn(`${target} is where a LangGraph server listens. Give --url the address to which runs are posted.`);
    }

    const [provider] = findCalls(tree, sourceRoot(project), 'provideStreamResource');
    if (provider) {
      const needs = `Its apiUrl should be ${apiUrl}${factory ? `, and its protocol ${factory}()` : ''}.`;
      logger.info(`Kept the provider in ${provider.getSourceFile().fileName}. ${needs}`);
    } else rules.push(addProvider(name, apiUrl, protocol));

    if (!settings.length)
      logger.warn(`"${name}" has no serve target. Forward ${apiUrl} to ${target} in your own server.`);
    for (const setting of settings) {
      if (isOurs(setting)) {
        logger.info(`Kept ${setting.file}. Edit it to change the agent server's address.`);
      } else {
        rules.push(addProxy([name, project], setting, { path, target, protocol }));
        logger.info(
          `ng serve forwards ${apiUrl} to ${target}${setting.file ? `, and still uses ${setting.file}` : ''}.`,
        );
      }
    }
    if (rules.length) logger.info('Next: ng generate stream-resource:chat');
    return chain(rules);
  };
}

function addProvider(project: string, apiUrl: string, protocol: Protocol): Rule {
  return addRootProvider(project, ({ code, external }) => {
    const provide = external('provideStreamResource', 'stream-resource');
    const factory = ENDPOINT_PROTOCOLS[protocol]?.factory;
    const option = factory ? `, protocol: ${external(factory, `stream-resource/${protocol}`)}()` : '';
    return code`${provide}({ apiUrl: ${literal(apiUrl)}${option} })`;
  });
}

import { posix } from 'node:path';
import {
  apply,
  applyTemplates,
  chain,
  mergeWith,
  move,
  type Rule,
  SchematicsException,
  type Tree,
  url,
} from '@angular-devkit/schematics';
import { type ProjectDefinition, updateWorkspace } from '@schematics/angular/utility';
import { literal, relativeImport } from '../shared/source';
import { ENDPOINT_PROTOCOLS, type Protocol } from './addresses';

/** A place in the `serve` target that names a proxy file: its options, or one of its configurations. */
export interface ProxySetting {
  configuration?: string;
  file?: string;
}

const OUR_FILE = /(^|\/)proxy\.agent(\.[\w-]+)?\.mjs$/;

export function readProxySettings(tree: Tree, project: ProjectDefinition): ProxySetting[] {
  const serve = project.targets.get('serve');
  if (!serve) return [];
  const fileOf = (options: Record<string, unknown> | undefined): string | undefined => {
    const file = options?.['proxyConfig'];
    if (typeof file !== 'string' || !file) return undefined;
    if (tree.exists(file)) return file.replaceAll('\\', '/');
    throw new SchematicsException(`The serve target names the proxy file ${file}, which does not exist.`);
  };
  const overrides = Object.entries(serve.configurations ?? {}).map(([configuration, options]) => ({
    configuration,
    file: fileOf(options),
  }));
  return [{ file: fileOf(serve.options) }, ...overrides.filter(({ file }) => file)];
}

export function isOurs({ file }: ProxySetting): boolean {
  return OUR_FILE.test(file ?? '');
}

/** The path of an earlier `ng add`, or else one that takes no request from the app's own backend. */
export function defaultProxyPath(tree: Tree, settings: ProxySetting[]): string {
  const texts = settings.map(({ file }) => (file ? tree.readText(file) : '')).join('\n');
  const earlier = /^const agentPath = ['"]([\w/-]+)['"]/m.exec(texts)?.[1];
  return earlier ?? (/["'`^]\\?\/api(?![\w-])/.test(texts) ? '/agent-api' : '/api');
}

/** Writes a proxy file that builds on the one in use, which is never edited: it may be any program. */
export function addProxy(
  [name, { root }]: [string, ProjectDefinition],
  { configuration, file: existing }: ProxySetting,
  route: { path: string; target: string; protocol: Protocol },
): Rule {
  const variant = configuration ? `.${configuration.replace(/[^\w-]/g, '-')}` : '';
  const file = posix.join(root, `proxy.agent${variant}.mjs`);
  const templates = applyTemplates({
    variant,
    env: ENDPOINT_PROTOCOLS[route.protocol]?.env,
    path: literal(route.path),
    target: literal(route.target),
    // Both an import and `new URL()` read it as a URL.
    existing: existing && literal(relativeImport(file, existing).replace(/[%#?]/g, encodeURIComponent)),
    existingIsJson: existing?.endsWith('.json'),
  });
  return chain([
    mergeWith(apply(url('./files'), [templates, move(root)])),
    updateWorkspace((workspace) => {
      const serve = workspace.projects.get(name)?.targets.get('serve');
      if (!serve) return;
      serve.options ??= {};
      const options = configuration ? serve.configurations?.[configuration] : serve.options;
      if (options) options['proxyConfig'] = file;
    }),
  ]);
}

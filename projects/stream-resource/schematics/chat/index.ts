import { posix } from 'node:path';
import {
  apply,
  applyTemplates,
  chain,
  mergeWith,
  move,
  type Rule,
  SchematicsException,
  strings,
  url,
} from '@angular-devkit/schematics';
import { readWorkspace } from '@schematics/angular/utility';
import { findProject, isApplication, sourceRoot } from '../shared/project';
import { literal } from '../shared/source';
import { findWelcomePage, showOnWelcomePage } from './welcome-page';

/** See schema.json. */
interface ChatOptions {
  name: string;
  assistantId: string;
  plain: boolean;
  show: boolean;
  project?: string;
  path?: string;
}

/** The names that the generated file uses for something else. */
const TAKEN_NAMES = ['ChangeDetectionStrategy', 'Component', 'Event', 'JsonPipe', 'SrChat'];

export function chat(options: ChatOptions): Rule {
  return async (tree, { logger }) => {
    const [projectName, project] = findProject(await readWorkspace(tree), options.project);
    const typed = posix.parse(options.name.trim().replaceAll('\\', '/'));
    const fileName = strings.dasherize(typed.base);
    const className = strings.classify(fileName);
    if (!/^[a-z][a-z\d]*(-[a-z\d]+)*$/.test(fileName) || TAKEN_NAMES.includes(className)) {
      throw new SchematicsException(
        `"${typed.base}" cannot name the component. Use letters, digits and dashes, as in support-chat.`,
      );
    }

    const parent = options.path ?? posix.join(sourceRoot(project), isApplication(project) ? 'app' : 'lib');
    const folder = posix.join('/', parent, typed.dir, fileName);
    const selector = project.prefix ? `${project.prefix}-${fileName}` : fileName;
    const component = { className, selector, path: posix.join(folder, fileName) };
    const templates = applyTemplates({
      fileName,
      className,
      selector: literal(selector),
      assistantId: literal(options.assistantId),
    });
    const rules = [mergeWith(apply(url(options.plain ? './files/plain' : './files/kit'), [templates, move(folder)]))];

    const page = options.show ? findWelcomePage(tree, sourceRoot(project), className) : undefined;
    if (page) rules.push(showOnWelcomePage(projectName, page, component));
    else
      logger.info(`To show the chat, add ${className} to a component's imports and <${selector} /> to its template.`);
    return chain(rules);
  };
}

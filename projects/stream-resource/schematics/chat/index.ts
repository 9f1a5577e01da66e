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
import { tryPageMiddleware } from '../agent';
import { findProject, isApplication, sourceRoot } from '../shared/project';
import { findCalls, literal } from '../shared/source';
import { findWelcomePage, showOnWelcomePage } from './welcome-page';

/** See schema.json. */
interface ChatOptions {
  name: string;
  assistantId: string;
  plain: boolean;
  copilot: boolean;
  show: boolean;
  project?: string;
  path?: string;
}

/** The names that the generated file uses for something else. */
const TAKEN_NAMES = ['ChangeDetectionStrategy', 'Component', 'Event', 'JsonPipe', 'SrChat', 'SrCopilot'];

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

    if (options.plain && options.copilot) throw new SchematicsException('Choose one of --plain and --copilot.');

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
    const variant = options.copilot ? 'copilot' : options.plain ? 'plain' : 'kit';
    const rules = [mergeWith(apply(url(`./files/${variant}`), [templates, move(folder)]))];
    // Only LangGraph needs the middleware: other protocols carry the page's tools and context themselves.
    const providers = findCalls(tree, sourceRoot(project), 'provideStreamResource');
    if (options.copilot && !providers.some((call) => /\bprotocol\b/.test(call.getText())))
      rules.push(tryPageMiddleware);

    const page = options.show ? findWelcomePage(tree, sourceRoot(project), className) : undefined;
    if (page) rules.push(showOnWelcomePage(projectName, page, component));
    else
      logger.info(`To show the chat, add ${className} to a component's imports and <${selector} /> to its template.`);
    return chain(rules);
  };
}

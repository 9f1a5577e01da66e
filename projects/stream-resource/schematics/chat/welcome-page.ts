import { posix } from 'node:path';
import { chain, type Rule, type Tree } from '@angular-devkit/schematics';
import { addRootImport } from '@schematics/angular/utility';
import { getAppModulePath } from '@schematics/angular/utility/ng-ast-utils';
import { getMainFilePath } from '@schematics/angular/utility/standalone/util';
import ts from 'typescript';
import { findCalls, literal, relativeImport } from '../shared/source';

/** The root component, as `ng new` wrote it. */
interface WelcomePage {
  metadata: ts.ObjectLiteralExpression;
  template: { path: string; start: number; indent: string };
}

interface NewComponent {
  className: string;
  selector: string;
  /** Without the extension. */
  path: string;
}

const GREETING = /<h1>Hello, \{\{ title(\(\))? \}\}<\/h1>/;

/** A page that someone has designed is theirs to change, and one that uses `className` already cannot import it. */
export function findWelcomePage(tree: Tree, folder: string, className: string): WelcomePage | undefined {
  for (const call of findCalls(tree, folder, 'Component')) {
    const [metadata] = call.arguments;
    if (!metadata || !ts.isObjectLiteralExpression(metadata)) continue;
    const { fileName, text } = call.getSourceFile();
    if (new RegExp(`\\b${className}\\b`).test(text)) continue;
    const imports = property(metadata, 'imports');
    if (imports && !ts.isArrayLiteralExpression(imports)) continue;

    const inline = property(metadata, 'template');
    if (inline && ts.isNoSubstitutionTemplateLiteral(inline) && GREETING.test(inline.text)) {
      return { metadata, template: { path: fileName, start: inline.getStart() + 1, indent: '\n    ' } };
    }
    const templateUrl = property(metadata, 'templateUrl');
    if (!templateUrl || !ts.isStringLiteralLike(templateUrl)) continue;
    const path = posix.join(posix.dirname(fileName), templateUrl.text);
    if (tree.exists(path) && GREETING.test(tree.readText(path))) {
      return { metadata, template: { path, start: 0, indent: '' } };
    }
  }
  return undefined;
}

/** Puts the component above the welcome text, which the new app's own test looks for. */
export function showOnWelcomePage(project: string, { metadata, template }: WelcomePage, component: NewComponent): Rule {
  const element = insert(template.path, template.start, `${template.indent}<${component.selector} />\n`);
  if (property(metadata, 'standalone')?.kind !== ts.SyntaxKind.FalseKeyword) {
    // Last in the file first, so that the other positions stay true.
    const edits = [element, ...importIntoComponent(metadata, component)].sort((a, b) => b.start - a.start);
    return chain(edits.map(({ rule }) => rule));
  }
  return async (tree) => {
    const from = relativeImport(getAppModulePath(tree, await getMainFilePath(tree, project)), component.path);
    return chain([
      element.rule,
      addRootImport(project, ({ code, external }) => code`${external(component.className, from)}`),
    ]);
  };
}

function importIntoComponent(metadata: ts.ObjectLiteralExpression, { className, path }: NewComponent): Insertion[] {
  const { fileName, statements } = metadata.getSourceFile();
  const endOfImports = statements.filter(ts.isImportDeclaration).at(-1)?.end ?? 0;
  const statement = `\nimport { ${className} } from ${literal(relativeImport(fileName, path))};`;
  const imports = property(metadata, 'imports');
  const listed =
    imports && ts.isArrayLiteralExpression(imports)
      ? insert(fileName, imports.getStart() + 1, imports.elements.length ? `${className}, ` : className)
      : insert(fileName, metadata.getStart() + 1, `\n  imports: [${className}],`);
  return [insert(fileName, endOfImports, statement), listed];
}

function property(object: ts.ObjectLiteralExpression, name: string): ts.Expression | undefined {
  return object.properties.filter(ts.isPropertyAssignment).find((entry) => entry.name.getText() === name)?.initializer;
}

interface Insertion {
  start: number;
  rule: Rule;
}

function insert(path: string, start: number, text: string): Insertion {
  return { start, rule: (tree) => tree.commitUpdate(tree.beginUpdate(path).insertRight(start, text)) };
}

import { posix } from 'node:path';
import { SchematicsException } from '@angular-devkit/schematics';
import type { ProjectDefinition, WorkspaceDefinition } from '@schematics/angular/utility';

/** The named project, or else the workspace's only application. */
export function findProject(workspace: WorkspaceDefinition, name: string | undefined): [string, ProjectDefinition] {
  const projects = [...workspace.projects];
  const applications = projects.filter(([, project]) => isApplication(project));
  const [found, ...others] = name ? projects.filter(([candidate]) => candidate === name) : applications;
  if (found && !others.length) return found;

  const problem = name ? `There is no project "${name}".` : 'Choose a project with --project.';
  const names = applications.map(([candidate]) => candidate).join(', ');
  throw new SchematicsException(`${problem} The applications in this workspace: ${names || 'none'}.`);
}

export function isApplication(project: ProjectDefinition): boolean {
  return project.extensions['projectType'] === 'application';
}

export function sourceRoot(project: ProjectDefinition): string {
  return project.sourceRoot ?? posix.join(project.root, 'src');
}

import type { Injector } from '@angular/core';
import {
  type ActivatedRouteSnapshot,
  createUrlTreeFromSnapshot,
  PRIMARY_OUTLET,
  type Route,
  UrlSegment,
  UrlSegmentGroup,
  UrlTree,
} from '@angular/router';
import { StreamResourceError } from 'stream-resource';
import { routesUnder } from './child-routes';

/** A way down from some route to one that has the parameter. */
interface Target {
  parts: string[];
  route: Route;
}

/** The parameter of this route, or of one above or below it. */
export function readParam(route: ActivatedRouteSnapshot, param: string): string | null {
  return lineOf(route).reduce<string | null>((id, { paramMap }) => paramMap.get(param) ?? id, null);
}

/** The current URL with the parameter set, on the nearest route that has it. */
export async function urlWithParam(
  route: ActivatedRouteSnapshot,
  injector: Injector,
  param: string,
  id: string,
): Promise<UrlTree> {
  const line = lineOf(route);
  const urlFrom = (base: ActivatedRouteSnapshot, commands: unknown[]): UrlTree =>
    createUrlTreeFromSnapshot(base, commands, route.queryParams, route.fragment);

  const held = line.map((step) => segmentOf(step, param)).findLast(Boolean);
  if (held) {
    const { root, queryParams, fragment } = urlFrom(route.root, []);
    return new UrlTree(replaceSegment(root, held, [new UrlSegment(id, held.parameters)]), queryParams, fragment);
  }

  for (let depth = line.length - 1; depth >= 0; depth--) {
    const base = line[depth]!;
    // What a matcher accepts cannot be read from it. The usual one takes the id as an optional last segment.
    if (base.routeConfig?.matcher) return urlFrom(base, [{ segmentPath: id }]);
    const outlet = line[depth + 1]?.outlet ?? PRIMARY_OUTLET;
    const below = line.slice(depth + 1);
    const current = below.flatMap(({ url }) => url);
    const params = Object.assign({}, ...line.map((step) => step.params), { [param]: id }) as Record<string, string>;
    const [best] = targetsIn(await routesUnder(base, route, injector), outlet, param)
      .map(({ parts, route: found }) => {
        const paths = parts.map((part) => (part.startsWith(':') ? params[part.slice(1)] : part));
        const differsAt = paths.findIndex((path, at) => path !== current[at]?.path);
        return { paths, shared: differsAt, isOurs: below.some(({ routeConfig }) => showSame(routeConfig, found)) };
      })
      .filter(({ paths }) => !paths.includes(undefined))
      .sort((a, b) => b.shared - a.shared || +b.isOurs - +a.isOurs || a.paths.length - b.paths.length);
    if (!best) continue;
    const commands = best.paths.flatMap((path, at): unknown[] => [
      // As a plain first command, text such as `a/b` or `..` would be read as a path.
      outlet === PRIMARY_OUTLET ? { segmentPath: path } : path,
      ...(at < best.shared ? [current[at]!.parameters] : []),
    ]);
    return urlFrom(base, outlet === PRIMARY_OUTLET ? commands : [{ outlets: { [outlet]: commands } }]);
  }
  throw new StreamResourceError(
    'usage',
    `routeThread() found no route with ":${param}". Add one such as "chat/:${param}", or give it commands.`,
  );
}

/** The current URL without the parameter, if that ends it and a route takes the rest. */
export async function urlWithoutParam(
  route: ActivatedRouteSnapshot,
  injector: Injector,
  param: string,
): Promise<UrlTree | undefined> {
  const step = lineOf(route).findLast(({ url }) => url.length);
  const held = step && segmentOf(step, param);
  if (!step?.parent || !held || held !== step.url.at(-1)) return undefined;
  const rest = partsOf(step.routeConfig).slice(0, -1).join('/');
  const siblings = await routesUnder(step.parent, route, injector);
  const isRouted =
    step.routeConfig?.matcher || (!rest && step.parent.component) || siblings.some(({ path }) => path === rest);
  const { root, queryParams, fragment } = createUrlTreeFromSnapshot(route.root, [], route.queryParams, route.fragment);
  return isRouted ? new UrlTree(replaceSegment(root, held, []), queryParams, fragment) : undefined;
}

/** The routes from the root down to this one, and on through its primary outlet. */
function lineOf(route: ActivatedRouteSnapshot): ActivatedRouteSnapshot[] {
  const child = route.children.find(({ outlet }) => outlet === PRIMARY_OUTLET);
  return child ? lineOf(child) : route.pathFromRoot;
}

function segmentOf({ routeConfig, url, paramMap }: ActivatedRouteSnapshot, param: string): UrlSegment | undefined {
  if (routeConfig?.matcher) return url.findLast(({ path }) => path === paramMap.get(param));
  return url[partsOf(routeConfig).indexOf(`:${param}`)];
}

function replaceSegment(group: UrlSegmentGroup, old: UrlSegment, next: UrlSegment[]): UrlSegmentGroup {
  return new UrlSegmentGroup(
    group.segments.flatMap((segment) => (segment === old ? next : segment)),
    Object.fromEntries(Object.entries(group.children).map(([name, child]) => [name, replaceSegment(child, old, next)])),
  );
}

function targetsIn(routes: Route[], outlet: string, param: string): Target[] {
  return routes
    .filter((route) => (route.outlet ?? PRIMARY_OUTLET) === outlet && !route.matcher && route.redirectTo === undefined)
    .flatMap((route) => {
      const parts = partsOf(route);
      if (parts.includes(`:${param}`)) return [{ parts, route }];
      const nested = targetsIn(route.children ?? [], PRIMARY_OUTLET, param);
      return nested.map((target) => ({ ...target, parts: [...parts, ...target.parts] }));
    });
}

function partsOf(route: Route | null): string[] {
  return route?.path?.split('/').filter(Boolean) ?? [];
}

function showSame(a: Route | null, b: Route): boolean {
  const shown = b.component ?? b.loadComponent;
  return !!shown && shown === (a?.component ?? a?.loadComponent);
}

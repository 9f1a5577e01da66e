import { type Injector, runInInjectionContext } from '@angular/core';
import { type ActivatedRouteSnapshot, type Route, Router, ROUTES } from '@angular/router';
import { firstValueFrom, isObservable } from 'rxjs';

/**
 * The routes that are configured under an active route.
 *
 * @param own The route of the component whose injector is given.
 */
export async function routesUnder(
  base: ActivatedRouteSnapshot,
  own: ActivatedRouteSnapshot,
  injector: Injector,
): Promise<Route[]> {
  if (!base.routeConfig) return injector.get(Router).config;
  const { children = [], loadChildren } = base.routeConfig;
  if (!loadChildren) return children;
  // The router keeps what it has loaded to itself. The route is active, so importing it again fetches nothing.
  const loading = runInInjectionContext(injector, loadChildren);
  const exported = await (isObservable(loading) ? firstValueFrom(loading) : loading);
  const loaded = 'default' in exported ? exported.default : exported;
  if (Array.isArray(loaded)) return loaded;
  // An NgModule provides its routes, but only to what lies inside it.
  return own.pathFromRoot.slice(0, -1).includes(base) ? injector.get(ROUTES).flat() : [];
}

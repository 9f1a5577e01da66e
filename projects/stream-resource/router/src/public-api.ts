export { routeBranch, type RouteBranchOptions } from './route-branch';
export { routeThread, type RouteThread, type RouteThreadOptions } from './route-thread';

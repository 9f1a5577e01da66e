export { routeThread, type RouteThread, type RouteThreadOptions } from './route-thread';

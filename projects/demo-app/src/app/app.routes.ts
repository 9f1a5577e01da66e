import type { Routes } from '@angular/router';
import { HAS_PROTOCOLS, HAS_ORDERS } from './settings';

export const routes: Routes = [
  {
    path: 'chat',
    title: 'Chat · stream-resource',
    loadComponent: () => import('./chat/chat-page').then((m) => m.ChatPage),
  },
  {
    path: 'chat',
    canMatch: [(): boolean => HAS_PROTOCOLS],
    loadChildren: () => import('./chat/protocols.routes').then((m) => m.routes),
  },
  {
    path: 'orders',
    title: 'Orders · stream-resource',
    canMatch: [(): boolean => HAS_ORDERS],
    loadChildren: () => import('./orders/orders.routes').then((m) => m.routes),
  },
  {
    path: 'canvas',
    title: 'Canvas · stream-resource',
    loadComponent: () => import('./canvas/canvas-page').then((m) => m.CanvasPage),
  },
  {
    path: 'inbox',
    title: 'Inbox · stream-resource',
    loadComponent: () => import('./inbox/inbox-page').then((m) => m.InboxPage),
  },
  {
    path: 'research',
    title: 'Research · stream-resource',
    loadComponent: () => import('./research/research-page').then((m) => m.ResearchPage),
  },
  {
    path: 'time-travel',
    title: 'Time travel · stream-resource',
    loadComponent: () => import('./time-travel/time-travel-page').then((m) => m.TimeTravelPage),
  },
  { path: '**', redirectTo: 'chat' },
];

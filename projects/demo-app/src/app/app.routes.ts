import type { Routes } from '@angular/router';

export const routes: Routes = [
  {
    path: 'chat',
    title: 'Chat · stream-resource',
    loadComponent: () => import('./chat/chat-page').then((m) => m.ChatPage),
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

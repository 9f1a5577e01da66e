import { inject } from '@angular/core';
import type { Routes } from '@angular/router';
import { provideStreamResource } from 'stream-resource';
import { Assistant } from './assistant';
import { OrderBook } from './order-book';
import { OrderForm } from './order-form';
import { OrderTable } from './order-table';
import { OrdersPage } from './orders-page';
import { Session } from './session';

export const routes: Routes = [
  {
    path: '',
    component: OrdersPage,
    providers: [
      Assistant,
      OrderBook,
      Session,
      // Auth handlers guard a whole server, so this page has its own.
      provideStreamResource(() => {
        const session = inject(Session);
        return {
          apiUrl: '/orders-api',
          userKey: session.userId,
          headers: () => ({ authorization: `Bearer ${session.token()}` }),
        };
      }),
    ],
    children: [
      { path: '', component: OrderTable },
      { path: ':id', component: OrderForm },
    ],
  },
];

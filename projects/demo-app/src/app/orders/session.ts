import { effect, Injectable, signal } from '@angular/core';

export const USERS = [
  { id: 'sales', name: 'Sales' },
  { id: 'support', name: 'Support' },
] as const;

const KEY = 'demo-orders-user';

/** Stands in for an app's sign-in. Each tab has its own user, who outlasts a reload. */
@Injectable()
export class Session {
  readonly userId = signal((USERS.find(({ id }) => id === sessionStorage.getItem(KEY)) ?? USERS[0]).id);

  constructor() {
    effect(() => sessionStorage.setItem(KEY, this.userId()));
  }

  token(): string {
    return `demo-token-${this.userId()}`;
  }
}

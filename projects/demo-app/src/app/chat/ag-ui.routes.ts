import type { Routes } from '@angular/router';
import { del, get, keys, set } from 'idb-keyval';
import { provideStreamResource } from 'stream-resource';
import { agUi } from 'stream-resource/ag-ui';
import { ChatPage } from './chat-page';

/** The same page on another protocol: only the provider differs. */
export const routes: Routes = [
  {
    path: '',
    component: ChatPage,
    data: { isAgUi: true },
    providers: [
      provideStreamResource({ apiUrl: '/ag-ui/chat_ag_ui', protocol: agUi({ storage: { get, set, del, keys } }) }),
    ],
  },
];

import { inject, type Signal } from '@angular/core';
import { toSignal } from '@angular/core/rxjs-interop';
import { ActivatedRoute } from '@angular/router';
import { map } from 'rxjs';

/** A choice that the URL holds, so that it outlasts a reload. Call it in an injection context. */
export function queryParam(name: string): Signal<string | null> {
  return toSignal(inject(ActivatedRoute).queryParamMap.pipe(map((params) => params.get(name))), { requireSync: true });
}

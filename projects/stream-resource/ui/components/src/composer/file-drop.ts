import { afterNextRender, DestroyRef, ElementRef, inject, type Signal, signal } from '@angular/core';
import { filter, fromEvent, merge } from 'rxjs';

/** Takes the files that are dropped on the chat around this element, or on it. Tells whether some hover there. */
export function injectFileDrop(take: (files: File[]) => void): Signal<boolean> {
  const host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  const destroyRef = inject(DestroyRef);
  const isOver = signal(false);
  afterNextRender(() => {
    const zone = host.closest('sr-chat') ?? host;
    const drags = merge(...['dragover', 'dragleave', 'drop'].map((type) => fromEvent<DragEvent>(zone, type)))
      .pipe(filter(({ dataTransfer }) => !!dataTransfer?.types.includes('Files')))
      .subscribe((event) => {
        // The browser would otherwise leave the page for the file.
        event.preventDefault();
        isOver.set(event.type === 'dragover' || zone.contains(event.relatedTarget as Node | null));
        if (event.type === 'drop') take(Array.from(event.dataTransfer!.files));
      });
    destroyRef.onDestroy(() => drags.unsubscribe());
  });
  return isOver;
}

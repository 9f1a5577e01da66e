// Named imports let the bundler drop the other languages, which a dynamic import of the package would keep.
export { common, createLowlight } from 'lowlight';

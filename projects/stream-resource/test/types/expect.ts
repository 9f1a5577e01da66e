type Same<A, B> = (<X>() => X extends A ? 1 : 2) extends <X>() => X extends B ? 1 : 2 ? true : false;

/** `typeOf(value).is<Expected>()` compiles only if the two types are the same. `any` and `never` match only themselves. */
export declare function typeOf<Actual>(value: Actual): {
  is<Expected>(...mismatch: Same<Actual, Expected> extends true ? [] : [{ actual: Actual }]): void;
};

export declare function accepts<Expected>(value: Expected): void;

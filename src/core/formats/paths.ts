/** The dotted paths into a type, such as `upgradeSettings.maxSurge`. They end at arrays. Untyped JSON has any path. */
export type Path<Model> = unknown extends Model
  ? string
  : Model extends readonly unknown[]
    ? never
    : Model extends object
      ? string extends keyof Model
        ? string
        : { [Name in keyof Model & string]: Name | `${Name}.${Path<Model[Name]>}` }[keyof Model & string]
      : never;

/** The type of the value at a dotted path. */
export type ValueAt<Model, At> = At extends keyof Model
  ? NonNullable<Model[At]>
  : At extends `${infer Name}.${infer Rest}`
    ? ValueAt<ValueAt<Model, Name>, Rest>
    : never;

/** The names and indexes in a path such as `agentPoolProfiles[0].count`. */
export const stepsOf = (path: string): string[] => path.split(/[.[\]]+/).filter(Boolean);

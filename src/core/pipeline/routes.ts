import { GROUP_TYPE } from '../arm/ids.js';
import type { ResourceType, Routes } from '../arm/resource-type.js';
import { remove } from './act.js';
import { get } from './get.js';
import { list } from './list.js';
import { patch } from './patch.js';
import { put } from './put.js';

/** The routes that every resource type has. */
export function standardRoutes(type: ResourceType): Routes {
  const [namespace, ...collections] = type.type.split('/');
  const collection =
    type.type === GROUP_TYPE ? 'subscriptions/{}/resourceGroups' : `${namespace ?? ''}/${collections.join('/{}/')}`;
  return {
    [`GET ${collection}`]: (call) => list(type, call),
    [`GET ${collection}/{}`]: (call) => get(type, call),
    [`HEAD ${collection}/{}`]: ({ state, target }) => ({ status: state.get(target.resource) ? 204 : 404 }),
    [`PUT ${collection}/{}`]: (call) => put(type, call),
    [`PATCH ${collection}/{}`]: (call) => patch(type, call),
    [`DELETE ${collection}/{}`]: (call) => remove(type, call),
  };
}

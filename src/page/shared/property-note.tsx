/** Names the offending property, and says why the body has no mark if it has none. */
export function PropertyNote({ property, isMarked }: { property: string; isMarked: boolean }) {
  const whereabouts = property === 'name' ? ', the last part of the path' : ', which the body does not have';
  return (
    <span class="property-note">
      Offending property: <code>{property}</code>
      {!isMarked && whereabouts}
    </span>
  );
}

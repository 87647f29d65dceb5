/** An error code that may wrap between its words. */
export const Breakable = ({ text }: { text: string }) => (
  <>
    {text.split(/(?<=[a-z])(?=[A-Z])/).flatMap((word, index) => (index === 0 ? [word] : [<wbr key={index} />, word]))}
  </>
);

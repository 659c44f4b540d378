export function obstacleSentence(construct: string): string {
  return `The symbolic engine cannot take ${construct}.`;
}

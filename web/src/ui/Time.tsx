import { moment } from "@/base";

export const Time = ({ at }: { at: string }) => <time dateTime={at}>{moment(at)}</time>;

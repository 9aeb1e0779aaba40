import { useMutation } from "@apollo/client/react";
import type { ReactNode } from "react";
import { Failure } from "./Failure";
import { CHECK_IN } from "./operations";

type Props = { signed: boolean; say: (message: ReactNode) => void };

export function CheckInButton({ signed, say }: Props) {
  const [checkIn, { loading }] = useMutation(CHECK_IN, {
    onError: (error) => say(<Failure error={error} />),
  });

  function press() {
    say(null);
    void checkIn();
  }

  return (
    <button className="check-in" disabled={signed || loading} onClick={press}>
      {signed ? "Checked in today" : "Check in"}
    </button>
  );
}

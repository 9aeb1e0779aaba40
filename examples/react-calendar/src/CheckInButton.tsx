import { useMutation } from "@apollo/client/react";
import { Failure } from "./Failure";
import { CHECK_IN } from "./operations";

export function CheckInButton({ signed }: { signed: boolean }) {
  const [checkIn, { loading, error }] = useMutation(CHECK_IN);
  return (
    <>
      <button className="check-in" disabled={signed || loading} onClick={() => checkIn()}>
        {signed ? "Checked in today" : "Check in"}
      </button>
      {error && <Failure error={error} />}
    </>
  );
}

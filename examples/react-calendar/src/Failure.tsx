import { CombinedGraphQLErrors, type ErrorLike } from "@apollo/client";

export function Failure({ error }: { error: ErrorLike }) {
  const needsToken =
    CombinedGraphQLErrors.is(error) && error.errors[0]?.extensions?.code === "UNAUTHENTICATED";
  return (
    <p role="alert">
      {needsToken ? "Open this page with a new token" : "The request failed"}: {error.message}
    </p>
  );
}

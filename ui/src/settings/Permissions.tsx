import { useCallback, useEffect, useState } from "react";
import { Button } from "../controls/Button";
import { ErrorNote } from "../controls/ErrorNote";
import { day } from "../controls/formats";
import type { Permission, Permit } from "../generated/protocol";
import { execute } from "../host/commands";
import { useAttempt } from "../state/useAttempt";
import { Group, Item } from "./Group";

const list = () => execute({ type: "list_permissions" });

export function Permissions() {
  const [permissions, setPermissions] = useState<Permission[]>();
  const { run, error } = useAttempt();
  const load = useCallback(() => void run(list(), setPermissions), [run]);
  useEffect(load, [load]);

  function revoke(permit: Permit) {
    run(execute({ type: "revoke_permission", permit }).then(list), setPermissions);
  }

  return (
    <Group heading="Always allowed" hint="Errand no longer asks about these. Revoking takes effect at once.">
      {permissions?.length === 0 && (
        <p className="no-items">Nothing yet. A permission card offers this where it can apply.</p>
      )}
      {Boolean(permissions?.length) && (
        <ul className="items">
          {permissions?.map(({ permit, description, created_at }) => (
            <Item key={JSON.stringify(permit)} name={description} detail={`Since ${day.format(created_at)}`}>
              <Button tone="quiet" aria-label={`Revoke: ${description}`} onClick={() => revoke(permit)}>
                Revoke
              </Button>
            </Item>
          ))}
        </ul>
      )}
      {error && <ErrorNote error={error}>{!permissions && <Button onClick={load}>Try again</Button>}</ErrorNote>}
    </Group>
  );
}

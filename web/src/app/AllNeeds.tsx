import { NeedsPage } from "@/attention/NeedsPage";
import { PlanNeeds } from "@/plans/PlanNeeds";
import { planNeedCount } from "@/plans/state";

/** Needs you, with the sessions and the plans. */
export const AllNeeds = () => <NeedsPage more={planNeedCount.value > 0 && <PlanNeeds />} />;

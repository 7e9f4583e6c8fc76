import { NeedsPage } from "@/attention/NeedsPage";
import { PlanNeeds } from "@/plans/PlanNeeds";
import { needyPlans } from "@/plans/state";

/** Needs you, with the sessions and the plans. */
export const AllNeeds = () => <NeedsPage more={needyPlans.value.length > 0 && <PlanNeeds />} />;

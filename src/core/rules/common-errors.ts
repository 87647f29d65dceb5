import { groupNotFound, resourceNotFound } from '../model/errors.js';
import { AKS_PREVIEW_RECORDINGS, aksDoc, azurermIssue, github, supportArticle } from './sources.js';

/** An error that no rule gives, because it is not about a mistake in the request's settings. */
export interface CommonError {
  cause: string;
  fix: string;
  /** Where Azure is seen to give this error. */
  sources: string[];
  /** How it begins, so that the search finds it without its code. */
  message?: string;
}

export const NO_SOURCE = 'There is none. The emulator chose this code, and Azure may not use it.';

const ARM_ERRORS = github(
  'MicrosoftDocs/azure-docs/blob/main/articles/azure-resource-manager/troubleshooting/common-deployment-errors.md',
);
const azIssue = (number: number) => github(`Azure/azure-cli/issues/${number}`);

const RETRY = 'Send the request again after a while.';

/** By error code. Unlike `{}`, a Map has no `constructor` for a custom fault's code to find. */
export const COMMON_ERRORS = new Map<string, CommonError>(
  Object.entries({
    ResourceGroupNotFound: {
      cause: 'The resource group in the path does not exist in this subscription.',
      fix: 'Check its name and the subscription, or create it first with az group create.',
      sources: [ARM_ERRORS],
      message: groupNotFound('').message,
    },
    ResourceNotFound: {
      cause: 'The resource group exists, but holds no resource of this type and name.',
      fix: 'Check the name, the group and the subscription. In a template, make the step depend on the resource.',
      sources: [ARM_ERRORS],
      message: resourceNotFound('', '').message,
    },
    NotFound: {
      cause: 'AKS has no node pool, operation or other part of the cluster by this name.',
      fix: 'Check the name. az aks nodepool list shows the pools of a cluster.',
      sources: [AKS_PREVIEW_RECORDINGS],
    },
    DeploymentNotFound: {
      cause: 'There is no deployment of this name at this scope.',
      fix: 'Check the name, and whether it was deployed to a resource group or to the subscription.',
      sources: [azIssue(28834)],
    },
    DeploymentActive: {
      cause: 'A deployment of the same name is still running.',
      fix: 'Wait for it, cancel it, or give the new deployment another name.',
      sources: [github('microsoft/azure-pipelines-tasks/issues/5320')],
    },
    InvalidTemplate: {
      cause: 'The template, one of its expressions or one of its parameters is not valid.',
      fix: 'Mend the place that the message names.',
      sources: [ARM_ERRORS],
    },
    ResourceGroupBeingDeleted: {
      cause: 'The resource group is being deleted, so nothing in it can be written.',
      fix: 'Wait until it is gone and create it again, or use another group.',
      sources: [ARM_ERRORS],
    },
    InvalidResourceGroup: {
      cause: 'The name of the resource group is not valid.',
      fix: 'Use up to 90 letters, digits, underscores, hyphens, periods and parentheses, and no period at the end.',
      sources: [azIssue(14481)],
    },
    InvalidSubscriptionId: {
      cause: 'The subscription in the path is not a GUID.',
      fix: 'Use the id of the subscription, not its name. az account show prints it.',
      sources: [azurermIssue(25954)],
    },
    MissingApiVersionParameter: {
      cause: 'The address has no api-version.',
      fix: 'Add ?api-version= and a version of the resource type. In a shell, put the address in quotes.',
      sources: [github('Azure/azure-sdk-for-go/issues/22571')],
    },
    InvalidApiVersionParameter: {
      cause: 'The api-version is not of the form YYYY-MM-DD, with or without a suffix such as -preview.',
      fix: 'Use a version of the resource type.',
      sources: [azIssue(28038)],
    },
    InvalidRequestUri: {
      cause: 'The path of the request cannot be read.',
      fix: 'Check the names in it, and how they are percent-encoded.',
      sources: [],
    },
    InvalidRequestContent: {
      cause: 'The body is not JSON of the form that Resource Manager expects.',
      fix: 'Mend the place that the message names.',
      sources: [ARM_ERRORS],
    },
    UnsupportedMediaType: {
      cause: 'The body is not declared as JSON.',
      fix: 'Send the header Content-Type: application/json.',
      sources: [azIssue(10143)],
    },
    PreconditionFailed: {
      cause: 'The resource is not as the header If-Match or If-None-Match expects, usually because it has changed.',
      fix: 'Read the resource again, and send its current eTag.',
      sources: [aksDoc('use-etags')],
    },
    AuthenticationFailed: {
      cause: 'The request has no Authorization header.',
      fix: 'Send Authorization: Bearer and a token. The emulator accepts any token.',
      sources: [azurermIssue(3612)],
    },
    AuthorizationFailed: {
      cause: 'The caller has no role that allows this action at this scope. The emulator says so only for a fault.',
      fix: 'On Azure, assign a role with the action that the message names, and sign in again.',
      sources: [ARM_ERRORS],
      message: 'The client with object id does not have authorization to perform action over scope',
    },
    SubscriptionRequestsThrottled: {
      cause: 'The subscription has sent too many requests. The emulator says so only for a fault.',
      fix: 'Wait for as long as the header Retry-After says, and send the request again.',
      sources: [supportArticle('error-codes/subscriptionrequeststhrottled')],
    },
    InternalServerError: {
      cause: 'Azure failed, through no mistake in the request.',
      fix: RETRY,
      sources: [ARM_ERRORS],
    },
    GatewayTimeout: {
      cause: 'The resource provider did not answer Resource Manager in time.',
      fix: RETRY,
      sources: [azIssue(31815)],
    },
    QuotaExceeded: {
      cause: 'The nodes need more cores than the subscription may use in the region.',
      fix: 'Ask for fewer or smaller nodes, or for a higher quota.',
      sources: [supportArticle('error-codes/quota-exceeded-error')],
    },
    AllocationFailed: {
      cause: 'The region has no capacity for this VM size at present. The emulator says so only for a fault.',
      fix: 'Try again later, or choose another size, zone or region.',
      sources: [ARM_ERRORS],
    },
    UpgradeFailed: {
      cause: 'A node could not be upgraded, often because a PodDisruptionBudget kept it from being drained.',
      fix: 'If the message names a budget, loosen it or add replicas. Then upgrade again.',
      sources: ['https://blog.joeyc.dev/posts/misleading-pdb-error'],
    },
    VMExtensionProvisioningError: {
      cause: 'New nodes could not set themselves up, often because their outbound traffic is blocked.',
      fix: 'Let the firewall, the routes and DNS pass the addresses that AKS requires, and send the request again.',
      sources: [supportArticle('error-codes/vmextensionerror-outboundconnfail')],
    },
    NotEmulated: {
      cause: 'The emulator lacks this operation. It is not an answer of Azure.',
      fix: 'Leave this step out when you run against the emulator.',
      sources: [],
    },
  }),
);

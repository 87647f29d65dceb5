// The names of Terraform's and OpenTofu's files.

/** Terraform passes over hidden files, and no others with these endings. */
export const CONFIGURATION_FILE = /^[^.].*\.(tf|tofu)(\.json)?$/s;
export const OVERRIDE_FILE = /(^|_)override\.(tf|tofu)(\.json)?$/;
export const LOCK_FILE = '.terraform.lock.hcl';

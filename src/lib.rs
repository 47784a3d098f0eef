//! Explains inconsistent Terraform and OpenTofu plans.

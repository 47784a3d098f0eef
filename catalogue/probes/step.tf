# Shared by every probe. Step 1 creates the resources, and step 2 changes one argument of each.

variable "step" {
  type = number
}

variable "unknown" {
  description = "Whether the changed arguments are unknown in the plan."
  default     = false
}

resource "terraform_data" "step" {
  input = var.step
}

locals {
  n      = var.unknown ? terraform_data.step.output : var.step
  next   = local.n == 2
  text   = "v${local.n}"
  prefix = var.unknown ? "probe-unknown" : "probe-known"
}

# A cluster with one pool for each team. Test it with:
#
#   terraform init
#   aks-emulator exec -- terraform test
#
# Nothing here is specific to the emulator: without `aks-emulator exec` the tests create a real, billed cluster.

terraform {
  required_version = ">= 1.6"

  required_providers {
    azurerm = {
      source  = "registry.terraform.io/hashicorp/azurerm"
      version = "~> 4.67"
    }
  }
}

variable "name" {
  type = string
}

variable "kubernetes_minor" {
  description = "Such as 1.34. AKS chooses the patch."
  type        = string
}

variable "teams" {
  description = "The number of nodes for each team."
  type        = map(number)
}

resource "azurerm_resource_group" "main" {
  name     = var.name
  location = "East US"
}

resource "azurerm_kubernetes_cluster" "main" {
  name                = var.name
  location            = azurerm_resource_group.main.location
  resource_group_name = azurerm_resource_group.main.name
  dns_prefix          = var.name
  kubernetes_version  = var.kubernetes_minor

  default_node_pool {
    name                         = "system"
    node_count                   = 1
    vm_size                      = "Standard_D4s_v3"
    orchestrator_version         = var.kubernetes_minor
    only_critical_addons_enabled = true

    upgrade_settings {
      max_surge = "10%"
    }
  }

  identity {
    type = "SystemAssigned"
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "team" {
  for_each = var.teams

  name                  = each.key
  kubernetes_cluster_id = azurerm_kubernetes_cluster.main.id
  vm_size               = "Standard_D4s_v3"
  node_count            = each.value
  orchestrator_version  = var.kubernetes_minor
  node_labels           = { team = each.key }
  node_taints           = ["team=${each.key}:NoSchedule"]

  upgrade_settings {
    max_surge = "10%"
  }
}

output "kubernetes_version" {
  value = azurerm_kubernetes_cluster.main.current_kubernetes_version
}

output "node_resource_group" {
  value = azurerm_kubernetes_cluster.main.node_resource_group
}

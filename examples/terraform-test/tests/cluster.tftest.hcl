# Each run is a real apply on top of the one before, so AKS's refusals fail it. Terraform destroys everything at the end.

provider "azurerm" {
  features {}
}

variables {
  name             = "platform"
  kubernetes_minor = "1.34"
  teams            = { data = 2 }
}

run "create" {
  assert {
    condition     = startswith(output.kubernetes_version, "1.34.")
    error_message = "The cluster does not run a patch of 1.34."
  }

  assert {
    condition     = output.node_resource_group == "MC_platform_platform_eastus"
    error_message = "The nodes are not in the resource group that AKS names by default."
  }

  assert {
    condition     = azurerm_kubernetes_cluster_node_pool.team["data"].node_taints == tolist(["team=data:NoSchedule"])
    error_message = "Other teams' pods can run on the data team's nodes."
  }
}

run "upgrade_and_add_a_team" {
  variables {
    kubernetes_minor = "1.35"
    teams            = { data = 2, web = 3 }
  }

  assert {
    condition     = startswith(azurerm_kubernetes_cluster.main.current_kubernetes_version, "1.35.")
    error_message = "The cluster was not upgraded."
  }

  assert {
    condition     = azurerm_kubernetes_cluster_node_pool.team["web"].node_count == 3
    error_message = "The web team did not get its nodes."
  }
}

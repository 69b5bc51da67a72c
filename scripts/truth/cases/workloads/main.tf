provider "kubernetes" {}

provider "kubernetes" {
  alias = "admin"
}

resource "kubernetes_namespace" "shop" {
  provider = kubernetes.admin
  metadata {
    name = "shop"
  }
}

data "kubernetes_namespace" "system" {
  metadata {
    name = "kube-system"
  }
}

locals {
  namespace = kubernetes_namespace.shop.metadata[0].name
}

resource "kubernetes_config_map" "settings" {
  metadata {
    name      = "settings"
    namespace = local.namespace
  }
  data = { cluster = data.kubernetes_namespace.system.metadata[0].uid }
}

resource "kubernetes_secret" "db" {
  metadata {
    name      = "db"
    namespace = local.namespace
  }
  data = { password = "canary-password" }
}

resource "kubernetes_deployment" "web" {
  wait_for_rollout = false
  metadata {
    name      = "web"
    namespace = local.namespace
  }
  spec {
    selector {
      match_labels = { app = "web" }
    }
    template {
      metadata {
        labels = { app = "web" }
      }
      spec {
        topology_spread_constraint {
          max_skew     = 1
          topology_key = "zone"
        }
        container {
          name  = "web"
          image = "web:1"
          port {
            container_port = 80
          }
          resources {
            limits = { cpu = "0.5", memory = "512Mi" }
          }
          env_from {
            secret_ref {
              name = kubernetes_secret.db.metadata[0].name
            }
          }
        }
      }
    }
  }
}

resource "kubernetes_stateful_set" "db" {
  wait_for_rollout = false
  metadata {
    name      = "db"
    namespace = local.namespace
  }
  spec {
    service_name = "db"
    selector {
      match_labels = { app = "db" }
    }
    template {
      metadata {
        labels = { app = "db" }
      }
      spec {
        container {
          name  = "db"
          image = "db:1"
        }
      }
    }
    volume_claim_template {
      metadata {
        name = "data"
      }
      spec {
        access_modes = ["ReadWriteOnce"]
        resources {
          requests = { storage = "1Gi" }
        }
      }
    }
  }
}

resource "kubernetes_service" "web" {
  metadata {
    name      = "web"
    namespace = local.namespace
  }
  spec {
    selector = { app = "web" }
    port {
      port = 80
    }
  }
}

resource "kubernetes_job" "migrate" {
  wait_for_completion = false
  metadata {
    name      = "migrate"
    namespace = local.namespace
  }
  spec {
    template {
      metadata {}
      spec {
        restart_policy = "Never"
        container {
          name  = "migrate"
          image = "web:1"
        }
      }
    }
  }
}

resource "kubernetes_priority_class" "high" {
  value = 1000
  metadata {
    name = "high"
  }
}

resource "kubernetes_manifest" "limits" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata   = { name = "limits", namespace = "default" }
    data       = { requests = "100" }
  }
}

resource "kubernetes_daemonset" "logs" {
  metadata {
    name = "logs"
  }
  spec {
    selector {
      match_labels = { app = "logs" }
    }
    template {
      metadata {
        labels = { app = "logs" }
      }
      spec {
        container {
          name  = "logs"
          image = "logs:1"
        }
      }
    }
  }
}

resource "kubernetes_deployment" "api" {
  wait_for_rollout = false
  metadata {
    name = "api"
  }
  spec {
    selector {
      match_labels = { app = "api" }
    }
    template {
      metadata {
        labels = { app = "api" }
      }
      spec {
        container {
          name  = "api"
          image = "api:1"
        }
      }
    }
  }
}

resource "kubernetes_job" "seed" {
  metadata {
    name = "seed"
  }
  spec {
    template {
      metadata {}
      spec {
        restart_policy = "Never"
        container {
          name  = "seed"
          image = "api:1"
        }
      }
    }
  }
}

resource "kubernetes_service" "api" {
  metadata {
    name = "api"
  }
  spec {
    selector = { app = "api" }
    port {
      port = 8080
    }
  }
}

resource "kubernetes_secret" "token" {
  metadata {
    name = "token"
  }
  data = { token = "canary-token" }
}

resource "kubernetes_role" "reader" {
  metadata {
    name = "reader"
  }
  rule {
    api_groups = [""]
    resources  = ["pods"]
    verbs      = ["get"]
  }
}

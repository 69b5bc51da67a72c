variable "endpoint" {
  default = ""
}

provider "aws" {
  region            = "eu-west-1"
  s3_use_path_style = true
  endpoints {
    cloudwatchlogs = var.endpoint
    dynamodb       = var.endpoint
    ec2            = var.endpoint
    ecr            = var.endpoint
    ecs            = var.endpoint
    elbv2          = var.endpoint
    events         = var.endpoint
    iam            = var.endpoint
    s3             = var.endpoint
    secretsmanager = var.endpoint
    sns            = var.endpoint
    sts            = var.endpoint
  }
  default_tags {
    tags = { team = "canary-team" }
  }
}

provider "aws" {
  alias  = "us"
  region = "us-east-2"
  endpoints {
    ec2 = var.endpoint
    iam = var.endpoint
    ssm = var.endpoint
    sts = var.endpoint
  }
}

data "aws_caller_identity" "here" {}

data "aws_region" "here" {}

data "aws_region" "us" {
  provider = aws.us
}

data "aws_availability_zones" "here" {}

data "aws_availability_zones" "us" {
  provider = aws.us
}

resource "aws_vpc" "here" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "here" {
  count             = 2
  vpc_id            = aws_vpc.here.id
  cidr_block        = "10.0.${count.index}.0/24"
  availability_zone = data.aws_availability_zones.here.names[count.index]
}

resource "aws_vpc" "us" {
  provider   = aws.us
  cidr_block = "10.1.0.0/16"
}

resource "aws_subnet" "us" {
  provider          = aws.us
  vpc_id            = aws_vpc.us.id
  cidr_block        = "10.1.0.0/24"
  availability_zone = data.aws_availability_zones.us.names[0]
}

resource "aws_instance" "bastion" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  subnet_id     = aws_subnet.here[0].id
  user_data     = "#!/bin/sh\necho canary-script\n"
}

resource "aws_launch_template" "worker" {
  name          = "worker"
  instance_type = "t3.small"
  ebs_optimized = true
}

resource "aws_lb_target_group" "web" {
  name     = "web"
  port     = 80
  protocol = "HTTP"
  vpc_id   = aws_vpc.here.id
}

data "aws_iam_policy_document" "trust" {
  statement {
    actions = ["sts:AssumeRole"]
    principals {
      type        = "AWS"
      identifiers = ["arn:aws:iam::${data.aws_caller_identity.here.account_id}:root"]
    }
  }
}

resource "aws_iam_role" "worker" {
  name               = "worker-${data.aws_region.here.name}"
  assume_role_policy = data.aws_iam_policy_document.trust.json
}

resource "aws_ssm_parameter" "password" {
  provider = aws.us
  name     = "/${data.aws_region.us.name}/password"
  type     = "SecureString"
  value    = "canary-password"
}

resource "aws_secretsmanager_secret" "db" {
  name = "db"
}

resource "aws_secretsmanager_secret_version" "db" {
  secret_id     = aws_secretsmanager_secret.db.id
  secret_string = "canary-secret"
}

resource "aws_dynamodb_table" "orders" {
  name         = "orders"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  attribute {
    name = "id"
    type = "S"
  }
}

resource "aws_sns_topic" "alerts" {
  name = "alerts"
}

resource "aws_cloudwatch_log_group" "app" {
  name              = "app"
  retention_in_days = 7
}

resource "aws_cloudwatch_event_rule" "nightly" {
  name                = "nightly"
  schedule_expression = "rate(1 day)"
}

resource "aws_ecr_repository" "app" {
  name = "app"
}

resource "aws_ecs_task_definition" "app" {
  family                = "app"
  container_definitions = jsonencode([{ name = "app", image = "app:1", memory = 128 }])
}

resource "aws_s3_bucket" "assets" {
  bucket = "example-assets"
}

resource "aws_s3_object" "index" {
  bucket  = aws_s3_bucket.assets.id
  key     = "index.html"
  content = "Served from ${aws_s3_bucket.assets.region}"
}

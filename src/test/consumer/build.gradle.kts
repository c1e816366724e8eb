// The same project as pom.xml, for Gradle. docs/installing.md quotes it.
plugins {
    java
    id("com.gradleup.shadow") version "9.2.2"
}

repositories {
    mavenCentral()
    mavenLocal { content { includeGroup("io.pqhttp") } }
}

dependencies {
    implementation("io.pqhttp:pqhttp:0.1.0-SNAPSHOT")
    if (System.getProperty("os.name") != "Linux") {
        runtimeOnly("org.bouncycastle:bctls-jdk18on:1.87")
    }
}

dependencies {
    implementation(platform("software.amazon.awssdk:bom:2.29.52"))
    implementation("software.amazon.awssdk:kms")
}

tasks.shadowJar {
    duplicatesStrategy = DuplicatesStrategy.INCLUDE
    mergeServiceFiles()
    append("software/amazon/awssdk/global/handlers/execution.interceptors")
}

// Writes the jars that each way of declaring the SDK comes to, for scripts/test-install.
val pqhttp = configurations.implementation.get().dependencies.single { it.group == "io.pqhttp" }
val withBom = configurations.implementation.get().dependencies.filter { it != pqhttp }
val withoutBom = listOf(dependencies.create("software.amazon.awssdk:kms:2.29.52"))
val classPaths = mapOf(
    "bom-first" to listOf(pqhttp) + withBom,
    "bom-last" to withBom + pqhttp,
    "no-bom-first" to listOf(pqhttp) + withoutBom,
    "no-bom-last" to withoutBom + pqhttp,
).mapValues { configurations.detachedConfiguration(*it.value.toTypedArray()) }

tasks.register("classPaths") {
    doLast {
        classPaths.forEach { (name, jars) -> file("$name.classpath").writeText(jars.asPath) }
    }
}

<?xml version="1.0" encoding="UTF-8"?>
<!-- Invents catalogues of books, writes and parses each, and reports on it. `size` is the number of catalogues. -->
<xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
                xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:my="urn:catalogue" exclude-result-prefixes="#all"
                expand-text="yes">
  <xsl:output method="xml" indent="yes"/>
  <xsl:param name="size" as="xs:integer"/>
  <xsl:key name="by-author" match="book" use="@author"/>
  <xsl:variable name="words" select="tokenize('tide salt marsh wader estuary flight north winter shore reed mud')"/>

  <xsl:function name="my:pick" as="xs:integer">
    <xsl:param name="seed" as="xs:integer"/>
    <xsl:param name="bound" as="xs:integer"/>
    <xsl:sequence select="($seed * $seed * 7919 + $seed * 104729) mod 1000003 mod $bound"/>
  </xsl:function>

  <xsl:template name="xsl:initial-template">
    <report>
      <xsl:for-each select="1 to $size">
        <xsl:variable name="catalogue">
          <catalogue number="{.}">
            <xsl:for-each select=". * 400 to . * 400 + 399">
              <book author="author-{my:pick(., 37)}" price="{my:pick(., 5000) div 100}"
                    published="{xs:date('1990-01-01') + my:pick(., 9000) * xs:dayTimeDuration('P1D')}">
                <title>{for $n in . to . + 3 return $words[my:pick($n, 11) + 1]}</title>
              </book>
            </xsl:for-each>
          </catalogue>
        </xsl:variable>
        <xsl:apply-templates select="parse-xml(serialize($catalogue))/catalogue"/>
      </xsl:for-each>
    </report>
  </xsl:template>

  <xsl:template match="catalogue">
    <xsl:for-each-group select="book" group-by="year-from-date(xs:date(@published)) idiv 10">
      <xsl:sort select="current-grouping-key()"/>
      <xsl:variable name="lines" as="element()*">
        <xsl:apply-templates select="current-group()">
          <xsl:sort select="title"/>
          <xsl:sort select="xs:decimal(@price)" order="descending"/>
        </xsl:apply-templates>
      </xsl:variable>
      <decade of="{current-grouping-key()}0" kinds="{count(distinct-values($lines))}"
              mean="{format-number(avg(current-group()/xs:decimal(@price)), '0.000')}">{$lines[1]}</decade>
    </xsl:for-each-group>
  </xsl:template>

  <xsl:template match="book[matches(title, '^(tide|salt)')]">
    <line>{upper-case(title)}, {format-date(xs:date(@published), '[D1o] [MNn] [Y]')}</line>
  </xsl:template>

  <xsl:template match="book">
    <line>{replace(title, '(\w+) (\w+)', '$2-$1')}, one of {count(key('by-author', @author))}</line>
  </xsl:template>
</xsl:stylesheet>
